import '@fontsource-variable/inter';
// In a layer, so that our own rules win in whichever order the style sheets arrive.
import '@mantine/core/styles.layer.css';
import './shell/theme.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { loadConfig } from './config.js';
import { Session } from './session/session.js';
import { App } from './shell/app.js';
import { Theme } from './shell/theme.js';
import { Unavailable } from './shell/unavailable.js';

async function start() {
  try {
    const config = await loadConfig();
    return <App config={config} session={await Session.resume(config)} />;
  } catch (error) {
    return <Unavailable error={error} />;
  }
}

// The Back button must not revive a page of somebody who has since signed out.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted) location.reload();
});

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Theme>{await start()}</Theme>
  </StrictMode>,
);
