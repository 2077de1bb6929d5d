// A playtest: the notice that its designer sees the game, and afterwards a line of comment.

/** @param {Json} t */
// biome-ignore lint/correctness/noUnusedVariables: main.js calls it
function playtestBox(t) {
  const playtest = t.lobby ? t.lobby.playtest : t.frame.playtest;
  if (!playtest) return null;
  const { comment } = t.frame;
  /** @param {Json} event */
  const onsubmit = (event) => {
    event.preventDefault();
    t.send("comment", { text: event.target.elements.comment.value });
  };
  const field = { name: "comment", maxlength: 200, value: comment, autocomplete: "off" };
  return h(
    ".playtest",
    { key: "playtest", role: "note" },
    h(
      "span",
      {},
      h("b", {}, `Playtest of ${playtest.name}. `),
      "Its designer will see each game that you finish, but not your name.",
    ),
    typeof comment === "string" &&
      h(
        "form.line",
        { key: t.frame.deal, onsubmit },
        h("label", {}, "A line for the designer ", h("input.input", field)),
        h("button.button", { type: "submit" }, "Send"),
        h("span.soft", { role: "status" }, comment && "Sent. Thank you. Another line replaces it."),
      ),
  );
}
