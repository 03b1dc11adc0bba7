export interface KernelLimits {
  cellSeconds: number;
  processes: number;
  memoryBytes: number;
  /** For each of the working folder, /tmp and /dev/shm. */
  diskBytes: number;
  outputBytes: number;
  plots: number;
  plotBytes: number;
}

export const KERNEL_LIMITS: KernelLimits = {
  cellSeconds: 120,
  processes: 128,
  memoryBytes: 2 * 2 ** 30,
  diskBytes: 128 * 2 ** 20,
  outputBytes: 10_000,
  plots: 4,
  plotBytes: 500_000,
};
