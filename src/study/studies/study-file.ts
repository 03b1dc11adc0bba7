import { buffer } from 'node:stream/consumers';
import { parse as parseToml } from 'smol-toml';
import { messageOf, parseOrRefuse, Refusal } from '../../core/errors.ts';
import { decodeText } from '../../files/plain-text.ts';
import { type StudyDefinition, studyDefinitionSchema } from './definition.ts';

const invalid = (message: string): Refusal => new Refusal('invalid', message);

/** A study file is TOML, or the JSON that the API takes. */
export async function readStudyFile(bytes: AsyncIterable<Uint8Array>): Promise<StudyDefinition> {
  const text = decodeText(await buffer(bytes), 'The study file', { errorOf: invalid });
  if (text.trim() === '') throw invalid('The study file is empty.');
  const [format, parse] = /^\s*\{/.test(text) ? ['JSON', JSON.parse] : ['TOML', parseToml];
  let content: unknown;
  try {
    content = parse(text);
  } catch (error) {
    throw invalid(`The study file is not valid ${format}. ${messageOf(error)}`);
  }
  return parseOrRefuse(studyDefinitionSchema, content);
}
