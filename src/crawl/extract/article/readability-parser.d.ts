// Readability's own small DOM, lighter than a general one. It reads only well-formed markup, and has no types.
declare module '@mozilla/readability/JSDOMParser.js' {
  export default class JSDOMParser {
    parse(xhtml: string): Document;
  }
}
