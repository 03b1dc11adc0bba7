import { sha256 } from '../core/hash.ts';
import { type SessionLog, splitRounds } from '../evaluation/rounds/rounds.ts';
import { writeZip } from '../files/write-zip.ts';
import type { Ending, MemberKind, SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import { deliveredText, differences, type FileList, isFileList, type SessionBytes } from '../gym/runtime/files.ts';
import { replay } from '../gym/runtime/replay.ts';
import { jsonLine, resultFiles, tokenUsage } from '../gym/simulation/result-files.ts';
import { sessionName } from '../gym/simulation/run-folder.ts';
import type { StoredSession } from './store.ts';

type File = [path: string, content: string | AsyncIterable<Uint8Array>];
export type Played = { session: StoredSession; events: SessionEvent[]; bytes: SessionBytes };

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** One run for each task, agent and way of scoring, since `evaluate` averages over a run. */
function runOf({ task, agent, request, simulatedUser }: StoredSession): string {
  const kind = simulatedUser ? '-simulated' : request === undefined ? '' : '-own';
  const plain = agent.replace(/[^\w.-]+/g, '-').slice(0, 60);
  return `${task}${kind}_${plain}${plain === agent ? '' : `-${sha256(agent).slice(0, 4)}`}`;
}

/** What was delivered, under its own names, and every round's files by hash, from which a round can be scored again. */
function folderFiles({ events, bytes }: Played, first: FileList, last: FileList): File[] {
  const { editor } = events[0] as StartEvent;
  const drafts = splitRounds(events as unknown as SessionLog).flatMap(({ draft }) =>
    draft ? [draft.shared[editor] as FileList] : [],
  );
  const hashes = new Set([first, ...drafts].flatMap((files) => Object.values(files).map(({ hash }) => hash)));
  return [
    ...differences(first, last).flatMap(({ path, after }): File[] =>
      after ? [[`delivered/${path}`, bytes.read(after.hash)]] : [],
    ),
    ...[...hashes].map((hash): File => [`files/${hash}`, bytes.read(hash)]),
  ];
}

function sessionFiles(played: Played): File[] {
  const { session, events } = played;
  const { ending, result, ratings, comparison, tokens, release } = session;
  const { team, query, shared, editor } = events[0] as StartEvent;
  const [first, last] = [shared[editor], [...replay(events)][events.length - 1].state.shared[editor]];
  const stepsOf = (kind: MemberKind): number =>
    events.filter((event) => event.type === 'act' && event.member === kind).length;
  const score = result?.score ?? { status: 'unscored', reason: 'It awaits its rating.' };
  const steps = { agent: stepsOf('agent'), user: stepsOf('user') };
  const record = { case: session.case, team, ending: ending as Ending, steps, score };
  const files = {
    ...resultFiles(record, { outcome: deliveredText(first, last), query }),
    'agent/info.json': {
      label: session.agent,
      lm: release?.model,
      agent_version: release?.agentVersion,
      token_usage: tokenUsage(tokens),
    },
    'ratings.json': !session.simulatedUser && {
      outcomeRating: ratings?.outcome,
      agentRating: ratings?.collaboration,
      agentFeedback: ratings?.comment,
      preferred: comparison?.preferred,
    },
  };
  return [
    ['event_log.jsonl', events.map(jsonLine).join('')],
    ...Object.entries(files).flatMap(([name, value]): File[] => (value ? [[name, json(value)]] : [])),
    ...(isFileList(first) && isFileList(last) ? folderFiles(played, first, last) : []),
  ];
}

async function* runFolders(sessions: AsyncIterable<Played>): AsyncGenerator<File> {
  const progress = new Map<string, Record<string, unknown>>();
  for await (const played of sessions) {
    const { id, task, case: number, result } = played.session;
    const [results, name] = [
      `${runOf(played.session)}/results`,
      `${number === undefined ? 'own' : sessionName(task, number)}_${id}`,
    ];
    for (const [path, content] of sessionFiles(played)) yield [`${results}/${name}/${path}`, content];
    const rounds = result?.effort.utility?.map((utility) => ({ performance_rating: utility / 100 }));
    if (rounds) progress.set(results, Object.assign(progress.get(results) ?? {}, { [name]: rounds }));
  }
  for (const [results, rounds] of progress) yield [`${results}/agent_progress_eval.json`, json(rounds)];
}

/** Sessions that have ended, as a zip of run folders that `evaluate` reads. One session is in memory at a time. */
export const zipOf = (sessions: AsyncIterable<Played>): AsyncGenerator<Uint8Array> => writeZip(runFolders(sessions));
