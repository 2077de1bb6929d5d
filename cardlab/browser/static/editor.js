// CodeMirror, set up for Python and joined to a draft.
import { beside, make, makeButton } from "./make.js";
import { manifest } from "./python.js";

const MODULES = ["state", "view", "commands", "language", "lang-python"].map(
  (x) => `codemirror-${x}`,
);

/** @param {import("./drafts.js").Draft} draft @param {() => void} run */
export async function makeEditor(draft, run) {
  const { editor: folder } = await manifest();
  const [state, view, commands, language, python, highlight] = await Promise.all(
    [...MODULES, "lezer-highlight"].map((name) => import(beside(`${folder}${name}.js`))),
  );
  await draft.loaded;
  const faulty = new state.Compartment();
  const runNow = () => {
    run();
    return true;
  };
  const editor = new view.EditorView({
    doc: draft.text,
    extensions: [
      python.python(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(highlight.classHighlighter),
      commands.history(),
      view.lineNumbers(),
      view.highlightSpecialChars(),
      view.EditorView.lineWrapping,
      view.EditorView.contentAttributes.of({ "aria-label": "Your code" }),
      view.keymap.of([
        { key: "Mod-Enter", run: runNow },
        commands.indentWithTab,
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
      ]),
      faulty.of([]),
      view.EditorView.updateListener.of((/** @type {Json} */ update) => {
        if (!update.docChanged) return;
        const text = update.state.doc.toString();
        if (text !== draft.text) draft.edit(text);
        queueMicrotask(() => pointAt(0));
      }),
    ],
  });

  /** Mark a line as the one at fault, or none with 0. @param {number} line */
  function pointAt(line) {
    const { doc } = editor.state;
    const mark = view.Decoration.line({ class: "cl-faulty" });
    const marks = line >= 1 && line <= doc.lines ? [mark.range(doc.line(line).from)] : [];
    editor.dispatch({
      effects: faulty.reconfigure(view.EditorView.decorations.of(view.Decoration.set(marks))),
    });
  }

  draft.addEventListener("change", () => {
    const { doc } = editor.state;
    if (draft.text !== doc.toString()) {
      editor.dispatch({ changes: { from: 0, to: doc.length, insert: draft.text } });
    }
  });

  // A tablet's keyboard has no Tab and no Ctrl.
  const keys = Object.entries({
    Indent: commands.indentMore,
    Outdent: commands.indentLess,
    Undo: commands.undo,
    Redo: commands.redo,
  }).map(([label, command]) => {
    const key = makeButton(label, () => command(editor), "cl-edit-key");
    key.onpointerdown = (/** @type {Event} */ event) => event.preventDefault(); // the keyboard stays up
    return key;
  });
  const help = "Ctrl+Enter runs. Esc, then Tab, leaves the editor.";
  const row = make(
    "div",
    { className: "cl-line" },
    keys,
    make("span", { className: "cl-soft cl-shortcuts" }, help),
  );
  return { element: make("div", { className: "cl-editor" }, editor.dom, row), pointAt };
}
