import type { ComponentChildren, JSX } from 'preact';

export function Figures({ children }: { children: ComponentChildren }): JSX.Element {
  return <dl class="figures">{children}</dl>;
}

export function Figure({
  label,
  value,
  note,
}: {
  label: string;
  value: ComponentChildren;
  note?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd class="value">{value}</dd>
      {note && <dd class="note">{note}</dd>}
    </div>
  );
}

/** A share from 0 to 1, as a small bar beside its text. */
export function Share({ share, children }: { share: number; children: ComponentChildren }): JSX.Element {
  return (
    <span class="share">
      <span class="track" aria-hidden="true">
        <span style={{ width: `${100 * share}%` }} />
      </span>
      <span>{children}</span>
    </span>
  );
}

export function Section({
  title,
  about,
  children,
}: {
  title: string;
  about?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="section">
      <h2>{title}</h2>
      {about && <p class="about">{about}</p>}
      {children}
    </section>
  );
}
