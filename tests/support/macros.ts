const SECTOR = 512;
const [FREE, END_OF_CHAIN, FAT_SECTOR] = [-1, -2, -3];
/** Every stream takes this many sectors, and so is too long for the mini stream. */
const STREAM_SECTORS = 9;

const short = (value) => Buffer.from(Uint16Array.of(value).buffer);
const long = (...values) => Buffer.from(Int32Array.from(values).buffer);
const padded = (bytes, size, fill = 0) => Buffer.concat([bytes, Buffer.alloc(size - bytes.length, fill)]);

/** A `vbaProject.bin` with one module: a compound file (MS-CFB) that holds the streams of MS-OVBA. */
export function vbaProject(source) {
  const record = (id, data = '') => Buffer.concat([short(id), long(data.length), Buffer.from(data)]);
  const rawChunk = (bytes, fill) => Buffer.concat([Buffer.of(1), short(0x3fff), padded(bytes, 4096, fill)]);
  const records = [
    record(0x03, short(1252)),
    record(0x04, 'VBAProject'),
    record(0x0f, short(1)),
    record(0x19, 'Module1'),
    record(0x1a, 'Module1'),
    record(0x31, long(0)),
    record(0x21),
    record(0x2b),
    record(0x10),
  ];
  const streams = [
    padded(Buffer.from('Module=Module1\r\n'), 4099, 10),
    rawChunk(Buffer.concat(records)),
    rawChunk(Buffer.from(`${source}\r\n`), 32),
  ];

  // Sector 0 is the allocation table, 1 and 2 are the directory, and the streams follow.
  const entry = (name, type, { right = FREE, child = FREE, stream }) =>
    Buffer.concat([
      padded(Buffer.from(name, 'utf16le'), 64),
      short(2 * name.length + 2),
      Buffer.of(type, 1),
      padded(long(FREE, right, child), 48),
      stream === undefined ? long(END_OF_CHAIN, 0, 0) : long(3 + stream * STREAM_SECTORS, streams[stream].length, 0),
    ]);
  const directory = [
    entry('Root Entry', 5, { child: 1 }),
    entry('VBA', 1, { right: 2, child: 3 }),
    entry('PROJECT', 2, { stream: 0 }),
    entry('dir', 2, { right: 4, stream: 1 }),
    entry('Module1', 2, { stream: 2 }),
  ];
  const chains = Array.from({ length: streams.length * STREAM_SECTORS }, (_, at) =>
    (at + 1) % STREAM_SECTORS ? at + 4 : END_OF_CHAIN,
  );
  const header = Buffer.concat([
    padded(Buffer.from('d0cf11e0a1b11ae1', 'hex'), 24),
    ...[0x3e, 3, 0xfffe, 9, 6, 0, 0, 0].map(short),
    long(0, 1, 1, 0, 4096, END_OF_CHAIN, 0, END_OF_CHAIN, 0, 0),
  ]);
  return Buffer.concat([
    padded(header, SECTOR, 0xff),
    padded(long(FAT_SECTOR, 2, END_OF_CHAIN, ...chains), SECTOR, 0xff),
    padded(Buffer.concat(directory), 2 * SECTOR),
    ...streams.map((stream) => padded(stream, STREAM_SECTORS * SECTOR)),
  ]);
}
