import type { Plugin } from 'vite';

const WITH_STYLE_ATTRIBUTES = /dmn-js[^/]*\/lib\/.*\/(PoweredByUtil|DragAndDrop)\.js$/;
const PREFIX = '\0styled-min-dom:';

/**
 * Two files of dmn-js make fixed markup that has style attributes, which the content security policy refuses. One draws
 * the bpmn.io mark, and may not be changed. So they are given a `domify` that sets the same styles through the DOM.
 */
export function dmnJsStyles(): Plugin {
  return {
    name: 'dmn-js-styles',
    enforce: 'pre',
    resolveId: {
      filter: { id: /^min-dom$/ },
      async handler(source, importer = '') {
        const real = WITH_STYLE_ATTRIBUTES.test(importer) && (await this.resolve(source, importer));
        return real ? PREFIX + real.id : null;
      },
    },
    load: {
      filter: { id: new RegExp(`^${PREFIX}`) },
      handler(id) {
        const real = JSON.stringify(id.slice(PREFIX.length));
        return `
          import { domify as parse } from ${real};
          export * from ${real};
          export function domify(markup) {
            const root = parse(markup.replaceAll(' style="', ' data-style="'));
            for (const element of [root, ...root.querySelectorAll('[data-style]')])
              element.style.cssText = element.dataset.style ?? '';
            return root;
          }`;
      },
    },
  };
}
