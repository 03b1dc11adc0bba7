/** A service that the work depends on has failed. It counts against nobody, and the work is tried again later. */
export class Outage extends Error {
  override readonly name = 'Outage';

  /** `lasting` means that other sessions would fail in the same way, as with a wrong key or a spent budget. */
  constructor(
    message: string,
    readonly lasting: boolean = false,
  ) {
    super(message);
  }
}

/** By name, since a user's module may have loaded another copy of this package. */
export const isOutage = (error: unknown): error is Outage => error instanceof Error && error.name === 'Outage';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
