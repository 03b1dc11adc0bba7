import { lookAlikeMessage, lookOf } from '../episodes/names.ts';
import { LIMITS } from '../limits.ts';
import type { Roster } from './roster.ts';
import { OPERATOR_SOURCE, type Source } from './store.ts';

export interface Objection {
  kind: 'forbidden' | 'invalid' | 'conflict';
  message: string;
}

/** Decides which agents may join a board or gain episodes, counting those admitted earlier in the same commit. */
export class Admissions {
  readonly #roster: Roster;
  /** Ids by their look. */
  readonly #newcomers: Map<string, string>;

  constructor(roster: Roster, newcomers: Map<string, string> = new Map()) {
    this.#roster = roster;
    this.#newcomers = newcomers;
  }

  /** A copy to try a post on, and to throw away if the post is refused. */
  fork(): Admissions {
    return new Admissions(this.#roster, new Map(this.#newcomers));
  }

  objectionToEpisode(id: string, source: Source): Objection | undefined {
    const agent = this.#roster.get(id);
    if (source !== OPERATOR_SOURCE && agent?.vendor !== source) {
      return {
        kind: 'forbidden',
        message: `"${id}" is not registered to ${source}; a vendor posts only for its own agents`,
      };
    }
    if (agent?.retired) return { kind: 'conflict', message: `"${id}" is retired and takes no new episodes` };
    if (agent) return undefined;
    // A newcomer is named by its id, and would be shown as a second row of that name.
    const namesake = this.#roster.named(id)[0];
    if (namesake && !this.#roster.lookAlike(id))
      return {
        kind: 'conflict',
        message: `"${id}" is the display name of "${namesake.id}"; use that id, or a clearly different one`,
      };
    return this.objectionToNewcomer(id);
  }

  objectionToNewcomer(id: string): Objection | undefined {
    const twin = this.#roster.lookAlike(id) ?? this.#newcomers.get(lookOf(id));
    if (twin !== undefined) return twin === id ? undefined : { kind: 'conflict', message: lookAlikeMessage(id, twin) };
    if (this.#roster.ids.length + this.#newcomers.size >= LIMITS.agentsPerBoard) {
      return { kind: 'invalid', message: `a board holds at most ${LIMITS.agentsPerBoard} agents` };
    }
    this.#newcomers.set(lookOf(id), id);
    return undefined;
  }
}
