import { Refusal } from '../../core/errors.ts';
import { type Fields, isFields, type WireFormat } from './wire-formats.ts';

const DEEPEST = 64;

/** These models search the web with no tool being named. */
const SEARCHING_MODEL = /search|:online$/i;

export interface ScreenedRequest {
  model: string;
  /** With its query. */
  path: string;
  /** Written afresh, so that the provider cannot read it differently than we did. */
  body: string;
  /** The names of the fields that were left out. */
  dropped: string[];
}

/** What may be sent to the provider of a request from an agent's sandbox. Throws a `Refusal` if nothing may. */
export function screenRequest(
  format: WireFormat,
  allowsModel: (name: string) => boolean,
  { pathname, searchParams }: URL,
  text: string,
): ScreenedRequest {
  const request = parse(text);
  const model = format.routes.exec(pathname)?.groups?.model ?? request.model;
  if (typeof model !== 'string' || !allowsModel(model) || SEARCHING_MODEL.test(model))
    throw new Refusal('forbidden', `The model ${quoted(model)} is not allowed in this session.`);
  screen(format, request, 0);

  const kept = Object.fromEntries(Object.entries(request).filter(([name]) => format.fields.has(name)));
  // Without this, a streamed chat completion has no count of its tokens.
  if (kept.stream && pathname.endsWith('/chat/completions')) kept.stream_options = { include_usage: true };
  const query = ['alt=sse', 'beta=true'].filter((pair) => String(searchParams).split('&').includes(pair)).join('&');
  return {
    model,
    path: query ? `${pathname}?${query}` : pathname,
    body: JSON.stringify(kept),
    dropped: Object.keys(request).filter((name) => !format.fields.has(name)),
  };
}

const quoted = (value: unknown): string => String(JSON.stringify(value)).slice(0, 100);

function parse(text: string): Fields {
  try {
    const request: unknown = JSON.parse(text);
    if (isFields(request) && !Array.isArray(request)) return request;
  } catch {
    // Refused below, like any other value.
  }
  throw new Refusal('malformed', 'The request must be a JSON object.');
}

/** Looks at every depth, since tools and addresses can also stand inside messages and inside other tools. */
function screen(format: WireFormat, value: unknown, depth: number): void {
  if (!isFields(value)) return;
  if (depth > DEEPEST) throw new Refusal('malformed', `The request is nested more than ${DEEPEST} deep.`);
  for (const [name, inner] of Object.entries(value)) {
    if (inner === null || inner === false || format.opaque.has(name)) continue;
    if (format.reachesOut(name, inner))
      throw new Refusal('forbidden', `The field ${quoted(name)} would make the provider fetch or run something.`);
    for (const tool of name === 'tools' ? [inner].flat() : [])
      if (!isFields(tool) || !format.isLocalTool(tool))
        throw new Refusal('forbidden', `Tools that run at the provider are not allowed: ${quoted(tool)}`);
    screen(format, inner, depth + 1);
  }
}
