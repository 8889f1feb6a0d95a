// Readability's own small DOM, lighter than a general one. It reads only well-formed markup, and has no types.
// It is in the package but is no public entry, so check it when Readability is upgraded; the article tests load it.
declare module '@mozilla/readability/JSDOMParser.js' {
  export default class JSDOMParser {
    parse(xhtml: string): Document;
  }
}
