// Opens a handout's folded prose. The page asks the internet for MathJax, and without that, this
// sets the little TeX that lessons use.
addEventListener("load", () => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  if ("MathJax" in window) return;
  /** @type {Record<string, string>} */
  const SIGNS = { times: " × ", approx: " ≈ ", mid: " | ", ",": " " };
  const FORMULA = /\$\$(.+?)\$\$|(?<!\\)\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)/gs;

  /** @param {string} tag @param {(Node | string)[]} parts */
  function element(tag, ...parts) {
    const made = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
    made.append(...parts);
    return made;
  }

  /** Takes one term off the front. @param {string[]} tokens @returns {Element} */
  function term(tokens) {
    const token = tokens.shift() ?? "";
    if (token === "{") return row(tokens);
    if (token === "\\sqrt") return element("msqrt", term(tokens));
    if (token === "\\mathrm") return term(tokens);
    if (token.startsWith("\\text{")) return element("mtext", token.slice(6, -1));
    if (/^\\(t?frac|binom)$/.test(token)) {
      const fraction = element("mfrac", term(tokens), term(tokens));
      if (token !== "\\binom") return fraction;
      fraction.setAttribute("linethickness", "0");
      return element("mrow", element("mo", "("), fraction, element("mo", ")"));
    }
    if (token[0] === "\\") return element("mo", SIGNS[token.slice(1)] ?? token);
    if (/[()]/.test(token)) return element("mtext", token);
    return element(/\d/.test(token) ? "mn" : /\w/.test(token) ? "mi" : "mo", token);
  }

  /** @param {string[]} tokens */
  function row(tokens) {
    const made = element("mrow");
    while (tokens.length && tokens[0] !== "}") {
      const raised = tokens[0] === "^" && tokens.shift() && made.lastChild;
      made.append(raised ? element("msup", raised, term(tokens)) : term(tokens));
    }
    tokens.shift();
    return made;
  }

  for (const place of document.querySelectorAll(
    ".jp-RenderedHTMLCommon :is(p, li, td, strong, em)",
  )) {
    for (const node of [...place.childNodes]) {
      if (!(node instanceof Text)) continue;
      const parts = node.data.split(FORMULA).map((part, at) => {
        if (at % 3 === 0 || !part) return part?.replaceAll("\\$", "$") ?? "";
        const math = element(
          "math",
          row(part.match(/\\text\{.*?\}|\\[a-z]+|\\.|[\d.]+|\S/g) ?? []),
        );
        if (at % 3 === 1) math.setAttribute("display", "block");
        return math;
      });
      node.replaceWith(...parts);
    }
  }
});
