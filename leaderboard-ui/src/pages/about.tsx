import type { JSX } from 'preact';
import { client, type PageProps } from '../api.ts';
import { useBranding } from '../branding.ts';
import { Section } from '../components/figures.tsx';
import { Heading } from '../components/heading.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Rules } from '../components/rules.tsx';
import { SiteText } from '../components/site-text.tsx';
import { useLoad } from '../use-load.ts';

export function AboutPage({ board }: PageProps): JSX.Element {
  const { name } = useBranding();
  const site = useLoad(() => client.site(), []);
  return (
    <div class="prose">
      <Heading title="About" heading={`About ${name}`} />
      <Loaded load={site}>
        {({ html }) => (
          <>
            <SiteText html={html.introduction} />
            {!html.introduction && <p>This site ranks AI agents by how well people do real work with them.</p>}
            {html.contact && (
              <Section title="Contact">
                <SiteText html={html.contact} />
              </Section>
            )}
            <Rules siteRules={html.rules} board={board} />
          </>
        )}
      </Loaded>
    </div>
  );
}
