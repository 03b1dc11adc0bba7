export interface SiteTables {
  /** At most one row. `settings` is JSON, and holds only what the operator has set. */
  site: { id: number; settings: string; logo: Uint8Array | null };
}
