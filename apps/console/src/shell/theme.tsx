import { MantineProvider, createTheme } from '@mantine/core';
import type { ReactNode } from 'react';

const theme = createTheme({
  respectReducedMotion: true,
  components: {
    Badge: {
      defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 'xs', h: 22, px: 8, lts: 0 },
    },
    // Locking the scroll takes a <style> element.
    Modal: {
      defaultProps: {
        lockScroll: false,
        centered: true,
        size: 520,
        padding: 'lg',
        closeButtonProps: { 'aria-label': 'Close' },
      },
      styles: { title: { fontWeight: 600, fontSize: '1.0625rem' } },
    },
    Anchor: { defaultProps: { inherit: true } },
  },
});

/** The content security policy refuses <style> elements, so the theme's variables are in theme.css. */
export function Theme({ children }: { children: ReactNode }) {
  return (
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      {children}
    </MantineProvider>
  );
}
