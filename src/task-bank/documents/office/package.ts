import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import type { Entries } from '../archive.ts';
import { DocumentFault } from '../content.ts';
import { childrenOf, type Element, type Handlers, NONE, parseXml } from './xml.ts';

interface Link {
  /** The last word of the relationship's type, such as `styles`. Strict and transitional files share it. */
  type: string;
  /** A path in the package, or an address outside it. */
  target: string;
  isExternal: boolean;
}

/** A docx, xlsx or pptx: parts that refer to each other by relationships (ECMA-376, part 2). */
export class OfficePackage {
  /** The pictures and embedded files that the text has referred to, by path. */
  readonly attachments = new Map<string, Uint8Array>();
  readonly #entries: Entries;
  readonly #parts = new Map<string, OfficePart>();

  constructor(entries: Entries) {
    this.#entries = new Map([...entries].map(([path, bytes]) => [normalized(path), bytes]));
  }

  bytesAt(path: string): Uint8Array | undefined {
    return this.#entries.get(normalized(path));
  }

  /** Attaches what the text has not referred to. */
  attachFolder(folder: string): void {
    const attached = new Set(this.attachments.values());
    for (const [path, bytes] of this.#entries)
      if (path.startsWith(folder) && !attached.has(bytes)) this.attachments.set(path, bytes);
  }

  part(path: string): OfficePart {
    const part = this.#parts.get(path) ?? new OfficePart(this, path);
    this.#parts.set(path, part);
    return part;
  }
}

const normalized = (path: string): string => percentDecoded(path).toLowerCase();

export class OfficePart {
  #xml?: Element;
  #links?: Map<string | undefined, Link>;

  constructor(
    readonly file: OfficePackage,
    readonly path: string,
  ) {}

  get xml(): Element {
    this.#xml ??= this.parse();
    return this.#xml;
  }

  get exists(): boolean {
    return this.file.bytesAt(this.path) !== undefined;
  }

  /** A part that is not there is an empty document. */
  parse(handlers?: Handlers): Element {
    const bytes = this.file.bytesAt(this.path);
    return bytes ? parseXml(bytes, handlers) : NONE;
  }

  /** The part that an `r:id` refers to. */
  follow(id: string | undefined): OfficePart {
    return this.file.part(this.#allLinks().get(id)?.target ?? '');
  }

  /** As `follow`, for a sheet or a slide, without which the file is not whole. */
  require(id: string | undefined, what: string): OfficePart {
    const part = this.follow(id);
    if (!part.exists) throw new DocumentFault('unreadable', `is damaged: ${what} is missing`);
    return part;
  }

  /** The address that an `r:id` refers to, if it is outside the file. */
  addressOf(id: string | undefined): string | undefined {
    const link = this.#allLinks().get(id);
    return link?.isExternal ? link.target : undefined;
  }

  allRelated(type: string): OfficePart[] {
    return [...this.#allLinks().values()].flatMap((link) => (link.type === type ? this.file.part(link.target) : []));
  }

  related(type: string): OfficePart {
    return this.allRelated(type)[0] ?? this.file.part('');
  }

  /** Has what an `r:id` refers to sent after the text, and says where to find it. */
  attach(id: string | undefined): string {
    const { path } = this.follow(id);
    const bytes = this.file.bytesAt(path);
    if (!bytes) return 'that is not in the file, and is not shown';
    this.file.attachments.set(path, bytes);
    return path;
  }

  #allLinks(): Map<string | undefined, Link> {
    const { dir, base } = posix.parse(this.path);
    this.#links ??= new Map(
      childrenOf(this.file.part(posix.join(dir, '_rels', `${base}.rels`)).xml, 'Relationship').map(({ attributes }) => {
        const { Id, Type = '', Target = '', TargetMode } = attributes;
        const isExternal = TargetMode === 'External';
        const target = isExternal ? Target : posix.resolve('/', dir, Target.replaceAll('\\', '/')).slice(1);
        return [Id, { type: posix.basename(Type), target, isExternal }];
      }),
    );
    return this.#links;
  }
}
