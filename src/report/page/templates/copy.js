// The page is complete without this script, which only adds the Copy buttons.
for (const box of document.querySelectorAll(".copyable")) {
  const text = box.querySelector("pre");
  const button = box.querySelector("button");
  button.hidden = false;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
