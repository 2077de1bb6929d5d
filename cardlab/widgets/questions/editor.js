// The editor is the site's own script, as it is on the page for writing a bot.

export default mount("div", "cl", ["verdict"], ({ model, root, send }) => {
  let changed = () => {};
  import(new URL("../../browser/exercise.js", location.href).href).then(
    ({ showExercise }) => {
      changed = showExercise(model, root, send);
    },
    () => root.append("The editor could not be loaded. Reload the page to try again."),
  );
  return { changed: () => changed() };
});
