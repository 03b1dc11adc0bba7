export interface LiveTables {
  /** `data` is a `StoredSession`, as JSON. */
  live_sessions: { id: string; created_at: string; data: string };
  live_seats: { hash: string; session: string; member: 'agent' | 'user' };
  /** Apart from the session, since every commit rewrites it. */
  live_leases: { session: string; holder: string; expires_at: number };
  live_events: { session: string; position: number; event: string };
  /** `id` is the session's, and `entry` a `QueueEntry` as JSON. The commit that ends the log adds the row. */
  live_queue: { id: string; due_at: number | null; entry: string };
  /** `data` is a `StoredTrial`, as JSON. `due_at` is null once all of its sessions have scores. */
  trials: { id: string; board: string; began_at: string; due_at: number | null; data: string };
  live_invitations: { id: string; hash: string; created_at: string; sessions_left: number; data: string };
}
