/** Lets one reader sleep until it is told of news. A ring while nobody waits ends the next wait at once. */
export class Doorbell {
  private rung = false;
  private answer: (() => void) | undefined;

  readonly ring = (): void => {
    this.rung = true;
    this.answer?.();
  };

  async wait(atMostMs: number): Promise<void> {
    if (!this.rung && atMostMs > 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.answer = resolve;
        timer = setTimeout(resolve, atMostMs);
      });
      clearTimeout(timer);
    }
    this.rung = false;
  }
}
