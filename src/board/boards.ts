import { Refusal } from '../core/errors.ts';
import { type Host, sharedPerTurn } from '../core/host.ts';
import { isoTime } from '../core/time.ts';
import { canRead } from './access/caller.ts';
import type { WorkerEraser } from './erasure.ts';
import { Analyses } from './leaderboard/analyses.ts';
import type { Runner } from './leaderboard/jobs/index.ts';
import { LiveFit } from './leaderboard/live-fit.ts';
import { liveStandingsOf } from './leaderboard/live-standings.ts';
import { type Access, BoardView, type OpenBoard } from './leaderboard/view.ts';
import { MAIN_BOARD, type NewBoard, withRating } from './ledger/board.ts';
import { chainEvents, EMPTY_HEAD } from './ledger/entry.ts';
import { Ledger } from './ledger/ledger.ts';
import type { LedgerStore, StoredBoard } from './ledger/store.ts';
import { predatesModels, type StudyStatus } from './ledger/upgrade.ts';
import type { TaskCatalogue } from './task-catalogue.ts';

/** What boards ask of the rest of the service, where it has a task bank and studies. */
interface Neighbours {
  catalogue?: TaskCatalogue;
  studyOn?(board: string): Promise<StudyStatus>;
}

/** Every board in a store, each loaded when it is first asked for. */
export class Boards {
  /** Each part of the service that keeps anything of a worker adds its own. */
  readonly workerErasers: WorkerEraser[] = [];
  readonly #store: LedgerStore;
  readonly #host: Host;
  readonly #runner: Runner;
  readonly #neighbours: Neighbours;
  readonly #analyses: Analyses;
  readonly #open = new Map<string, OpenBoard>();
  /** By board: the sequence that its upgrade left it at. */
  readonly #upgrades = new Map<string, Promise<number>>();
  readonly #lookUp: (id: string) => Promise<StoredBoard | undefined>;

  private constructor(store: LedgerStore, host: Host, runner: Runner, neighbours: Neighbours) {
    this.#store = store;
    this.#host = host;
    this.#runner = runner;
    this.#neighbours = neighbours;
    this.#analyses = new Analyses(runner, host.cacheBytes);
    this.#lookUp = sharedPerTurn(host, (id) => store.board(id));
  }

  static async open(store: LedgerStore, host: Host, runner: Runner, neighbours: Neighbours = {}): Promise<Boards> {
    const boards = new Boards(store, host, runner, neighbours);
    await boards.createIfAbsent({ id: MAIN_BOARD, title: 'Human–agent teams' });
    return boards;
  }

  /** False if the id is taken. */
  async createIfAbsent({
    id,
    title = id,
    description = '',
    kind = 'real',
    visibility = 'public',
    applications = kind === 'demo' ? 'closed' : 'open',
    rules = '',
    ...rest
  }: NewBoard): Promise<boolean> {
    const rating = withRating(rest);
    if (await this.#store.board(id)) return false;
    const { lines } = chainEvents(
      EMPTY_HEAD,
      [{ type: 'board', board: id, kind, ...rating }],
      isoTime(this.#host.now()),
    );
    return this.#store.createBoard({ id, title, description, kind, visibility, applications, rules }, lines[0]);
  }

  /** The board as the store has it now. A private board does not exist for those who may not read it. */
  async view(id: string, access: Access): Promise<BoardView> {
    const stored = await this.#lookUp(id);
    if (!stored || !canRead(access.caller, stored)) throw new Refusal('not-found', `There is no board "${id}".`);
    return this.#viewOf(stored, access);
  }

  /** `main` first. */
  async views(access: Access): Promise<BoardView[]> {
    const readable = (await this.#store.boards()).filter((stored) => canRead(access.caller, stored));
    readable.sort((a, b) => Number(b.id === MAIN_BOARD) - Number(a.id === MAIN_BOARD));
    return Promise.all(readable.map((stored) => this.#viewOf(stored, access)));
  }

  async hasStudy(board: string): Promise<boolean> {
    return Boolean(await this.#neighbours.studyOn?.(board));
  }

  /** Starts no more background fits, and resolves when the writes under way are over. */
  async close(): Promise<void> {
    for (const { liveFit } of this.#open.values()) liveFit.close();
    await Promise.all([...this.#open.values()].map(({ ledger }) => ledger.settled()));
  }

  async #viewOf({ head, ...settings }: StoredBoard, access: Access): Promise<BoardView> {
    let open = this.#open.get(settings.id);
    if (!open) {
      const ledger = new Ledger(settings.id, this.#store, this.#host, this.#neighbours.catalogue);
      const liveFit = new LiveFit(ledger, this.#runner);
      open = { ledger, liveFit, live: liveStandingsOf(ledger.state.data, this.#runner), analyses: this.#analyses };
      this.#open.set(settings.id, open);
    }
    await open.ledger.catchUpTo(head);
    const upgradedAt =
      predatesModels(open.ledger.state) || this.#upgrades.has(settings.id) ? await this.#upgrade(open.ledger) : 0;
    return new BoardView(settings, open, access, Math.max(head, upgradedAt));
  }

  /** Once in a process. A store that takes no writes just now is asked again next time, and the board reads as it did. */
  #upgrade(ledger: Ledger): Promise<number> {
    const { board } = ledger;
    const attempt = async (): Promise<number> => ledger.upgrade(await this.#neighbours.studyOn?.(board));
    const upgrade =
      this.#upgrades.get(board) ??
      attempt().catch(() => {
        this.#upgrades.delete(board);
        return 0;
      });
    this.#upgrades.set(board, upgrade);
    return upgrade;
  }
}
