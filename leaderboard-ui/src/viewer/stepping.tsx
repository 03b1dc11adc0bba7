import type { JSX, RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/* What both viewers use to move through a session. */

interface ScrubberProps {
  label: string;
  last: number;
  chosen: number;
  onChoose(position: number): void;
}

export function Scrubber({ label, last, chosen, onChoose }: ScrubberProps): JSX.Element {
  return (
    <div class="viewer-scrubber">
      <button type="button" disabled={chosen === 0} onClick={() => onChoose(chosen - 1)}>
        Back
      </button>
      <input
        type="range"
        aria-label={label}
        min={0}
        max={last}
        value={chosen}
        onInput={({ currentTarget }) => onChoose(currentTarget.valueAsNumber)}
      />
      <button type="button" disabled={chosen === last} onClick={() => onChoose(chosen + 1)}>
        Next
      </button>
    </div>
  );
}

/** For a list whose chosen item has `aria-current`. Only the list scrolls: scrollIntoView would move the page too. */
export function useScrollToChosen(chosen: number): RefObject<HTMLElement | null> {
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    const [list, item] = [box.current, box.current?.querySelector<HTMLElement>('[aria-current]')];
    if (!list || !item) return;
    const isHidden =
      item.offsetTop < list.scrollTop || item.offsetTop + item.offsetHeight > list.scrollTop + list.clientHeight;
    if (isHidden) list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }, [chosen]);
  return box;
}

export function clock(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
