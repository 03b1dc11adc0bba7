import { EDIT } from '../../gym/runtime/action.ts';
import type { ActEvent, MemberKind } from '../../gym/runtime/events.ts';
import { differences, isFileList } from '../../gym/runtime/files.ts';
import { isHandOff } from '../../gym/runtime/hand-off.ts';
import { replay } from '../../gym/runtime/replay.ts';
import type { Components } from '../../gym/runtime/workspace.ts';
import type { SessionLog } from './rounds.ts';

const [SPACE, LETTER, MARK] = [0, 1, 2];
const FIRST_IDEOGRAPH = 0x2e80;

const KINDS = Uint8Array.from({ length: FIRST_IDEOGRAPH }, (_, code) => {
  const character = String.fromCharCode(code);
  return /\s/.test(character) ? SPACE : /[\p{L}\p{M}\p{N}]/u.test(character) ? LETTER : MARK;
});

/** A word, a number, a punctuation mark or an ideograph is one token. */
export function countTokens(value: unknown): number {
  let tokens = 0;
  if (typeof value === 'string') {
    for (let at = 0, previous = SPACE; at < value.length; at++) {
      const code = value.charCodeAt(at);
      const kind = code < FIRST_IDEOGRAPH ? KINDS[code] : MARK;
      if (kind === MARK || (kind === LETTER && previous !== LETTER)) tokens++;
      previous = kind;
    }
  } else if (typeof value === 'object') {
    for (const part of Object.values(value ?? {})) tokens += countTokens(part);
  } else if (value !== undefined) tokens++;
  return tokens;
}

/** Nothing for a component that is unchanged, the addition for one that grew, the names of changed files, and otherwise all of it. */
function tokensToCatchUp(seen: Components, shared: Components, editor: string): number {
  let tokens = 0;
  for (const [name, now] of Object.entries(shared)) {
    const before = seen[name];
    if (now === before) continue;
    if (name === editor && isFileList(now) && isFileList(before))
      tokens += countTokens(differences(before, now).map(({ path }) => path));
    else if (Array.isArray(now) && Array.isArray(before))
      tokens += countTokens(now.filter((item) => !before.includes(item)));
    else if (typeof now === 'string' && typeof before === 'string' && now.includes(before))
      tokens += countTokens(now) - countTokens(before);
    else tokens += countTokens(now);
  }
  return tokens;
}

function tokensWritten(action: ActEvent['action']): number {
  if (action.type === 'request') return tokensWritten(action.action);
  return countTokens('args' in action ? action.args : 'text' in action ? action.text : undefined);
}

/**
 * The tokens that each side read and wrote in each round. Before acting, a member reads the chat and the shared changes
 * that are new to it; afterwards, its own search's result. A hand-off's tokens belong to the round that it opens.
 */
export function tokensByRound(log: SessionLog): Record<MemberKind, number>[] {
  const [start] = log;
  const rounds = [{ agent: 0, user: 0 }];
  const readers = new Map(start.team.map(({ name, kind }) => [name, { kind, unread: 0, seen: start.shared }]));
  let before = start.shared;
  let isAccepted = false;

  for (const { event, state } of replay(log)) {
    if (isHandOff(event, start.team)) rounds.push({ agent: 0, user: 0 });
    const reader = event.type === 'act' && readers.get(event.member);
    // An accepted action is logged under its requester's name, but was written when it was requested.
    if (reader && !isAccepted) {
      const read =
        reader.unread + tokensToCatchUp(reader.seen, before, start.editor) + countTokens(event.patch.private?.set);
      rounds[rounds.length - 1][reader.kind] += read + tokensWritten(event.action);
      reader.unread = 0;
      reader.seen = event.action.type === 'task' && event.action.name === EDIT ? state.shared : before;
    }
    isAccepted = event.type === 'act' && event.patch.answered !== undefined && event.action.type === 'accept';

    const { chat, requested } = event.patch;
    const said = countTokens(chat?.text ?? requested?.action.args);
    for (const [name, other] of readers)
      if (name !== (chat?.from ?? requested?.requester) && name === (chat?.to ?? name)) other.unread += said;
    before = state.shared;
  }
  return rounds;
}
