import { DEMO_USERS } from './users.js';

/** One button for each demo user, which posts to `action`/USER. */
export function userChoicePage(action: string): string {
  const buttons = Object.entries(DEMO_USERS).map(
    ([name, { roles, does }]) => `
      <button formaction="${escape(action)}/${name}" aria-label="${name}" aria-describedby="about-${name}">
        <strong>${name}</strong>
        <span id="about-${name}">${does}</span>
        <small>${roles.join(', ')}</small>
      </button>`,
  );
  return page(
    'Sign in',
    `<p>Choose a demo user. They have no passwords, and exist only on this local stack.</p>
     <form method="post" class="users">${buttons.join('')}</form>`,
  );
}

/** Submits the provider's sign-out form at once. */
export function signingOutPage(form: string): string {
  return page(
    'Signing out',
    `${form}
     <input type="hidden" form="op.logoutForm" name="logout" value="yes">
     <noscript><button form="op.logoutForm">Sign out</button></noscript>
     <script>document.forms[0].submit()</script>`,
  );
}

export const signedOutPage = (consoleUrl: string) => page('Signed out', backTo(consoleUrl));

export const errorPage = (reason: string, consoleUrl: string) =>
  page('Could not sign in', `<p>${escape(reason)}</p>${backTo(consoleUrl)}`);

const backTo = (consoleUrl: string) => `<p><a href="${escape(consoleUrl)}">Back to the console</a></p>`;

const escape = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const STYLE = `
  :root { color-scheme: light dark; --accent: light-dark(#0b5c56, #6fd3c7); --muted: light-dark(#56616b, #a3adb7) }
  body { margin: 0; font: 16px/1.5 system-ui, sans-serif; background: light-dark(#f5f6f7, #14181c) }
  main { max-width: 52rem; margin: 10vh auto 2rem; padding: 0 1.25rem }
  header { color: var(--accent); font-weight: 650; letter-spacing: 0.02em }
  h1 { margin: 0.25rem 0; font-size: 1.75rem }
  p { margin: 0 0 1.5rem; color: var(--muted) }
  a { color: var(--accent) }
  .users { display: grid; gap: 0.75rem; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)) }
  button { display: grid; grid-template-rows: auto 1fr auto; gap: 0.15rem; padding: 0.9rem 1rem; font: inherit;
    text-align: left; color: inherit; cursor: pointer; border-radius: 0.5rem;
    background: light-dark(#fff, #1d2328); border: 1px solid light-dark(#d5dade, #343d45) }
  button:hover, button:focus-visible { border-color: var(--accent); outline: 1px solid var(--accent) }
  button span { font-size: 0.875rem; color: var(--muted) }
  button small { margin-top: 0.35rem; font-size: 0.75rem; color: var(--accent) }`;

function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${title} · Countersign</title>
    <style>${STYLE}</style>
  </head>
  <body><main><header>Countersign</header><h1>${title}</h1>${body}</main></body>
</html>`;
}
