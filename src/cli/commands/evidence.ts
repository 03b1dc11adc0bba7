import { existsSync, mkdirSync, openAsBlob, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Command, Option } from 'commander';
import { type Answer, ApiError, type BoardClient } from '../../client/index.ts';
import { type Audience, EVIDENCE_KINDS, type EvidenceKind } from '../../evidence/store.ts';
import { isSafeName } from '../../task-bank/documents/named-file.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { parseWhole } from '../options.ts';
import { count, report, table, tell } from '../output.ts';

type Evidence = Answer<'getEvidence'>;

interface ShowOptions extends BoardOptions {
  all?: boolean;
  agent?: string;
  file?: string[];
  workerAgreed?: boolean;
}

const SHOWINGS: Record<string, { shownTo: Audience; description: string; done: string }> = {
  release: { shownTo: 'vendor', description: "show a cleaned copy to the agent's vendor", done: 'Released' },
  publish: { shownTo: 'public', description: 'show a cleaned copy to everyone', done: 'Published' },
  hide: { shownTo: 'operator', description: 'make evidence visible only to the operator again', done: 'Hid' },
};

const filesText = (episodes: Evidence | Evidence[]): string =>
  table(
    [episodes].flat().flatMap(({ episode, consent, files }) => files.map((file) => ({ episode, consent, ...file }))),
    {
      episode: ({ episode }) => episode,
      file: ({ name }) => name,
      kind: ({ kind }) => kind,
      bytes: ({ size }) => size,
      // A release holds only while the worker agrees.
      'shown to': ({ shownTo, consent }) => (consent === 'not-given' || consent === 'unknown' ? 'operator' : shownTo),
      consent: ({ consent }) => consent,
    },
  );

async function allEvidence(board: BoardClient, agent?: string): Promise<Evidence[]> {
  const found: Evidence[] = [];
  for (let after: number | null | undefined; after !== null; ) {
    const { episodes, next } = await board.listEvidence({ after, limit: 200 });
    found.push(...episodes.filter((one) => one.files.length > 0 && (agent === undefined || one.agent === agent)));
    after = next;
  }
  return found;
}

export function addEvidence(program: Command): void {
  const evidence = program.command('evidence').description("attach, download and share episodes' evidence files");
  const ofEpisode = (name: string, description: string): Command =>
    boardCommand(evidence, name, description).argument('<number>', 'the episode number', parseWhole);

  boardCommand(evidence, 'list', 'list the evidence files of one episode, or of all episodes')
    .argument('[number]', 'the episode number', parseWhole)
    .action(async (number: number | undefined, options: BoardOptions) => {
      const list = async (board: BoardClient): Promise<Evidence[]> =>
        number === undefined ? allEvidence(board) : [await board.evidence(number)];
      report(await withBoard(options, list), options, filesText);
    });

  ofEpisode('attach', 'attach files to an episode')
    .argument('<files...>', 'transcripts, deliverables or a marks.json')
    .addOption(
      new Option('--kind <kind>', 'the kind of evidence (default: inferred from the file names)').choices(
        EVIDENCE_KINDS,
      ),
    )
    .action(async (number: number, paths: string[], options: BoardOptions & { kind?: EvidenceKind }) => {
      const missing = paths.find((path) => !existsSync(path));
      if (missing) throw new Error(`There is no file ${missing}.`);
      const attached = await withBoard(options, async (board) => {
        for (const path of paths)
          await board.attachEvidence(number, basename(path), await openAsBlob(path), { kind: options.kind });
        return board.evidence(number);
      });
      report(attached, options, filesText);
    });

  ofEpisode('download', "save the episode's files that you may see")
    .requiredOption('--out <folder>', 'folder to save the files in')
    .option('--copies', 'operator only: download the cleaned copies that others would see')
    .action(async (number: number, options: BoardOptions & { out: string; copies?: boolean }) => {
      const paths = await withBoard(options, (board) => download(board, number, options));
      report(paths, options, () => paths.join('\n') || 'It has no files that you may see.');
    });

  ofEpisode('remove', 'delete a file')
    .argument('<name>', "the file's name, as shown by `evidence list`")
    .action(async (number: number, name: string, options: BoardOptions) => {
      const left = await withBoard(options, async (board) => {
        if (!(await board.evidence(number)).files.some((file) => file.name === name))
          throw new Error(`Episode ${number} has no file "${name}".`);
        return board.removeEvidence(number, name);
      });
      report(left, options, filesText);
    });

  for (const [name, { shownTo, description, done }] of Object.entries(SHOWINGS)) {
    const command = boardCommand(evidence, name, description)
      .argument('[numbers...]', 'episode numbers', (text, numbers: number[] = []) => [...numbers, parseWhole(text)])
      .option('--all', 'every episode of the board that has evidence')
      .option('--agent <id>', 'every episode of this agent that has evidence')
      .option('--file <names...>', 'only these files');
    if (shownTo !== 'operator')
      command.option('--worker-agreed', 'confirm that the workers consented, if the service has not asked them');
    command.action(async (numbers: number[], options: ShowOptions) => {
      if ((numbers.length === 0) !== Boolean(options.all || options.agent))
        command.error('error: give either episode numbers, or --all or --agent', { exitCode: 2 });
      const outcome = await withBoard(options, (board) => show(board, numbers, shownTo, options));
      report(outcome, options, ({ changed, withoutConsent }) =>
        [
          `${done} the evidence of ${count(changed.length, 'episode')}.`,
          ...(withoutConsent.length > 0 ? [`Left out ${count(withoutConsent.length)} with no consent.`] : []),
        ].join(' '),
      );
    });
  }
}

async function download(
  board: BoardClient,
  number: number,
  { out, copies }: { out: string; copies?: boolean },
): Promise<string[]> {
  const written: string[] = [];
  for (const { name, kind } of (await board.evidence(number)).files) {
    if (copies && kind === 'marks') continue;
    if (!name.split('/').every(isSafeName)) throw new Error(`"${name}" would be saved outside the folder.`);
    const response = await board.downloadEvidence(number, name, { copy: copies }).catch((error) => {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      tell(`${name}: ${error.message}`);
    });
    if (!response) continue;
    const path = join(out, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, new Uint8Array(await response.arrayBuffer()), { mode: 0o600 });
    written.push(path);
  }
  return written;
}

/** An episode that is named must be shown. Of a whole board, those without consent are passed over. */
async function show(
  board: BoardClient,
  numbers: number[],
  shownTo: Audience,
  { agent, file: names, workerAgreed }: ShowOptions,
): Promise<{ changed: number[]; withoutConsent: number[] }> {
  const outcome = { changed: [] as number[], withoutConsent: [] as number[] };
  const isNamed = numbers.length > 0;
  const chosen = isNamed
    ? await Promise.all(numbers.map((one) => board.evidence(one)))
    : await allEvidence(board, agent);
  for (const { episode, consent, revision, files: held } of chosen) {
    const isUnasked = consent === 'unknown' && !workerAgreed;
    if (shownTo !== 'operator' && !isNamed && (isUnasked || consent === 'not-given')) {
      outcome.withoutConsent.push(episode);
      continue;
    }
    if (shownTo !== 'operator' && isUnasked)
      throw new Error(
        `The service has not asked the worker of episode ${episode}. If they agreed, add --worker-agreed.`,
      );
    const wanted = isNamed ? names : names?.filter((name) => held.some((file) => file.name === name));
    // Releasing a whole board must not take back what is published.
    const published = shownTo === 'vendor' && !isNamed ? held.filter((file) => file.shownTo === 'public') : [];
    const files = (wanted ?? held.map(({ name }) => name)).filter(
      (name) => !published.some((one) => one.name === name),
    );
    if (!isNamed && files.length === 0) continue;
    const { uncleaned } = await board.showEvidence(episode, { shownTo, files, workerAgreed, basedOn: revision });
    for (const name of uncleaned) tell(`Episode ${episode}: ${name} is not shown, since no clean copy can be made.`);
    outcome.changed.push(episode);
  }
  return outcome;
}
