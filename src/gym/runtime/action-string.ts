import type { Action, ActionOffer, EnvironmentAction, Unreadable } from './action.ts';
import type { Parameters } from './workspace.ts';

type Offers = readonly Pick<ActionOffer, 'name' | 'parameters'>[];

const NAMES = {
  finish: 'FINISH',
  message: 'SEND_TEAMMATE_MESSAGE',
  wait: 'WAIT_TEAMMATE_CONTINUE',
  request: 'REQUEST_TEAMMATE_CONFIRM',
  accept: 'ACCEPT_CONFIRMATION',
  reject: 'REJECT_CONFIRMATION',
  interrupt: 'INTERRUPT_AGENT',
  sleep: 'PUT_AGENT_ASLEEP',
  wake: 'WAKE_AGENT_UP',
};

/** Co-Gym's `NAME(arg=value, arg=value)`. */
export function formatAction(action: Action | Unreadable): string {
  switch (action.type) {
    case 'unreadable':
      return action.text;
    case 'task': {
      const args = Object.entries(action.args).map(
        ([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
      return `${action.name}(${args.join(', ')})`;
    }
    case 'message':
      return `${NAMES.message}(message=${action.text})`;
    case 'request':
      return `${NAMES.request}(request_id=${action.id}, pending_action=${formatAction(action.action)})`;
    case 'accept':
    case 'reject':
      return `${NAMES[action.type]}(request_id=${action.id})`;
    default:
      return `${NAMES[action.type]}()`;
  }
}

/** The first action that the text calls, which may be surrounded by prose. One named inside it is only text. */
export function parseAction(text: string, offers: Offers): Action | undefined {
  const known = new Set([...Object.values(NAMES), ...offers.map(({ name }) => name)]);
  const opening = [...text.matchAll(/\b([A-Z][A-Z\d_]{0,99})(\\?)\(/g)].find(([, name]) => known.has(name));
  if (!opening) return undefined;
  const [{ length }, name, escaped] = opening;
  const rest = text.slice(opening.index + length);
  const [call] = (escaped ? rest.replace(/\\([()])/g, '$1') : rest).split(/(?<=\)\n{1,9})Thought:/);
  return call.includes(')') ? parseCall(name, call.slice(0, call.lastIndexOf(')')), offers) : undefined;
}

function parseCall(name: string, inside: string, offers: Offers): Action | undefined {
  for (const type of ['finish', 'wait', 'interrupt', 'sleep', 'wake'] as const) {
    if (name === NAMES[type]) return split(inside, []) && { type };
  }
  for (const type of ['accept', 'reject'] as const) {
    if (name !== NAMES[type]) continue;
    const values = split(inside, ['request_id']);
    return values && { type, id: unquote(values[0]) };
  }
  if (name === NAMES.message) {
    const values = split(inside, ['message']);
    return values && { type: 'message', text: values[0] };
  }
  if (name === NAMES.request) {
    const [, id, pending] = /^request_id=(.{1,100}?), pending_action=(.*)$/s.exec(inside) ?? [];
    const action = id && !pending.includes(`${NAMES.request}(`) && parseAction(pending, offers);
    return action && action.type === 'task' ? { type: 'request', id: unquote(id), action } : undefined;
  }
  const offer = offers.find((candidate) => candidate.name === name);
  const args = offer && parseArguments(inside, offer.parameters);
  return args && { type: 'task', name, args };
}

/** As in Co-Gym, the last occurrence of `, name=` is the one that splits, except before a `verbatim` value. */
function split(inside: string, names: string[], types: Parameters = {}): string[] | undefined {
  if (names.length === 0) return /^\s*(\)|$)/.test(inside) ? [] : undefined;
  const values: string[] = [];
  let rest = `, ${inside.trimStart()}`;
  for (const [position, name] of [...names.entries()].reverse()) {
    const label = `, ${name}=`;
    const at = position === 0 || types[name] === 'verbatim' ? rest.indexOf(label) : rest.lastIndexOf(label);
    if (at < 0) return undefined;
    values.unshift(rest.slice(at + label.length));
    rest = rest.slice(0, at);
  }
  return rest === '' ? values : undefined;
}

function parseArguments(inside: string, parameters: Parameters): EnvironmentAction['args'] | undefined {
  const declared = Object.entries(parameters);
  const values = split(inside, Object.keys(parameters), parameters);
  if (!values) return undefined;
  try {
    return Object.fromEntries(declared.map(([name, type], at) => [name, READERS[type](values[at])]));
  } catch {
    return undefined;
  }
}

/** Only quotes in pairs, so that code such as `x = "a"` keeps its last character. */
const unquote = (value: string): string =>
  value
    .trim()
    .replace(/^("""|'''|"|')(.*)\1$/s, '$2')
    .trim();

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '"': '"', "'": "'", '\\': '\\' };

/** A value that spans lines is already written out, so a `\n` in it is meant, as in `print("a\nb")`. */
function readText(value: string): string {
  const text = unquote(value);
  if (text.includes('\n')) return text;
  return text.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|[ntr"'\\])/g, (_, code: string) =>
    code.length === 1 ? ESCAPES[code] : String.fromCharCode(Number.parseInt(code.slice(1), 16)),
  );
}

/** Quotes and escapes count only if the whole value is one JSON string. A CSV file may begin and end with a quote. */
function readVerbatim(value: string): string {
  try {
    const parsed: unknown = JSON.parse(value);
    return typeof parsed === 'string' ? parsed : value;
  } catch {
    return value;
  }
}

const readJson = (value: string): number | string[] => JSON.parse(unquote(value));

const READERS = { text: readText, verbatim: readVerbatim, number: readJson, list: readJson };
