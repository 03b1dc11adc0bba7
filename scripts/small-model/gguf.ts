import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

// The format is at https://github.com/ggml-org/ggml/blob/master/docs/gguf.md.
const [VERSION, ALIGNMENT] = [3, 32];
const VALUE = { uint32: 4, int32: 5, float32: 6, boolean: 7, text: 8, list: 9 };
const TENSOR = { float32: 0, bfloat16: 30 };
const TOKEN = { normal: 1, control: 3 };

const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

export const MODEL_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

const bytesOf = ({ buffer }: ArrayBufferView): Buffer => Buffer.from(buffer);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

const asWhole = (value: number): Buffer[] => [uint32(VALUE.uint32), uint32(value)];
const asFloat = (value: number): Buffer[] => [uint32(VALUE.float32), bytesOf(Float32Array.of(value))];
const asText = (value: string): Buffer[] => [uint32(VALUE.text), text(value)];
const asList = (type: number, items: Buffer[]): Buffer[] => [
  uint32(VALUE.list),
  uint32(type),
  uint64(items.length),
  Buffer.concat(items),
];

/**
 * Converts a SmolLM2 model from Hugging Face's files to llama.cpp's. The converter of llama.cpp itself needs PyTorch,
 * and is not part of its packages.
 */
export async function convertToGguf(folder: string, path: string): Promise<void> {
  const [config, tokenizer, chat] = MODEL_FILES.slice(0, 3).map((name) =>
    JSON.parse(readFileSync(join(folder, name), 'utf8')),
  );
  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(tokenizer.model.vocab)) tokens[id] = token;
  const special = new Set(tokenizer.added_tokens.map(({ id }: { id: number }) => id));
  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata = Object.entries({
    'general.architecture': asText('llama'),
    'llama.block_count': asWhole(config.num_hidden_layers),
    'llama.context_length': asWhole(config.max_position_embeddings),
    'llama.embedding_length': asWhole(config.hidden_size),
    'llama.feed_forward_length': asWhole(config.intermediate_size),
    'llama.attention.head_count': asWhole(config.num_attention_heads),
    'llama.attention.head_count_kv': asWhole(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': asFloat(config.rms_norm_eps),
    'llama.rope.freq_base': asFloat(config.rope_theta),
    'tokenizer.ggml.model': asText('gpt2'),
    'tokenizer.ggml.pre': asText('smollm'),
    'tokenizer.ggml.tokens': asList(VALUE.text, tokens.map(text)),
    'tokenizer.ggml.token_type': asList(
      VALUE.int32,
      tokens.map((_, id) => uint32(special.has(id) ? TOKEN.control : TOKEN.normal)),
    ),
    'tokenizer.ggml.merges': asList(VALUE.text, tokenizer.model.merges.map(text)),
    'tokenizer.ggml.bos_token_id': asWhole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': asWhole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': [uint32(VALUE.boolean), Buffer.of(0)],
    'tokenizer.chat_template': asText(chat.chat_template),
  });

  const tensors = readTensors(readFileSync(join(folder, 'model.safetensors')), headSize);
  const header = [Buffer.from('GGUF'), uint32(VERSION), uint64(tensors.length), uint64(metadata.length)];
  for (const [key, value] of metadata) header.push(text(key), ...value);
  let offset = 0;
  for (const { name, shape, type, data } of tensors) {
    header.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    offset += data.length;
  }
  await writeFile(path, [padded(Buffer.concat(header)), ...tensors.map(({ data }) => data)]);
}

interface Tensor {
  name: string;
  shape: number[];
  type: number;
  data: Buffer;
}

function readTensors(file: Buffer, headSize: number): Tensor[] {
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: _, ...index } = JSON.parse(file.toString('utf8', 8, start));
  return Object.entries<{ shape: number[]; data_offsets: number[] }>(index).map(([key, { shape, data_offsets }]) => {
    const [, layer, part] = /^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/.exec(key) ?? [];
    const name = `${layer ? `blk.${layer}.` : ''}${TENSOR_NAMES[part]}.weight`;
    const data = file.subarray(start + data_offsets[0], start + data_offsets[1]);
    if (shape.length === 1) return { name, shape, type: TENSOR.float32, data: padded(toFloat32(data)) };
    const rows = part === 'q_proj' || part === 'k_proj' ? interleaveHalves(data, shape[0], headSize) : data;
    return { name, shape, type: TENSOR.bfloat16, data: padded(rows) };
  });
}

/** A bfloat16 is the upper half of a float32. */
const toFloat32 = (data: Buffer): Buffer =>
  bytesOf(Uint32Array.from({ length: data.length / 2 }, (_, at) => data.readUInt16LE(2 * at) << 16));

/** Rotary embeddings pair row i of a head with row i + half in Transformers, and with row i + 1 in llama.cpp. */
function interleaveHalves(data: Buffer, rows: number, headSize: number): Buffer {
  const rowBytes = data.length / rows;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const place = row % headSize;
      const source = row - place + (place >> 1) + ((place % 2) * headSize) / 2;
      return data.subarray(source * rowBytes, (source + 1) * rowBytes);
    }),
  );
}
