import { StyleModule } from 'style-mod';

// CodeMirror, in which the table and form editors take FEEL, styles a document with a <style> element, which the content
// security policy refuses. For a shadow root it adopts a style sheet instead, so it is shown the document as one.
const asShadowRoot = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
} as ShadowRoot;

const mount = StyleModule.mount.bind(StyleModule);
StyleModule.mount = (root, modules) => mount(root === document ? asShadowRoot : root, modules);
