export {
  type EffortRow,
  effortRows,
  type FindOptions,
  type FoundTranscript,
  findTranscripts,
} from './find-transcripts.ts';
