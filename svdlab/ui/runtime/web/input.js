// Typing, pasting, uploading and being refused.

const SIDEBAR_COVERS_THE_PAGE = "(max-width: 768px)";
const LONGEST_WAIT_MS = 1500;

function helpWithInput({ mostBytes, tooLong, refusal }, signal) {
  const listen = (type, listener) =>
    window.addEventListener(type, listener, { capture: true, signal });
  listen("beforeinput", (event) => {
    const isTooLong = exceeds(mostBytes, event);
    if (isTooLong) event.preventDefault();
    notice("paste", "alert", isTooLong && tooLong);
  });
  listen("pointerdown", () => notice("paste"));
  listen("change", ({ target }) => target.type === "file" && keepFocusOnUploader(target));
  listen("change", () => (window.svdChangedAt = Date.now()));
  listen("click", letLastEntryArrive);
  listen("keydown", ignoreImeConfirmation);
  if (refusal && refusal !== window.svdRefusal) revealTopOfPage();
  window.svdRefusal = refusal;
}

// Whether the page's text boxes would hold more than `mostBytes` after this input.
function exceeds(mostBytes, { target, data }) {
  if (!data) return false;
  const others = [...document.querySelectorAll("textarea")].filter((box) => box !== target);
  const { value = "", selectionStart, selectionEnd } = target;
  const texts = [value.slice(0, selectionStart), data, value.slice(selectionEnd)];
  return new Blob([...texts, ...others.map((box) => box.value)]).size > mostBytes;
}

// A used uploader is replaced by an empty one, whose key differs only in its last number.
function keepFocusOnUploader(input) {
  const used = input.closest('[class*="st-key-upload-"]');
  const [prefix] = used.className.match(/st-key-upload-\S*-/);
  window.svdFocusKeeper?.disconnect();
  const observer = (window.svdFocusKeeper = new MutationObserver(() => {
    const button = document.querySelector(
      `[class*="${prefix}"] [data-testid="stFileUploaderDropzone"] button`,
    );
    if (input.isConnected || !button) return;
    observer.disconnect();
    if (document.activeElement === document.body) button.focus({ preventScroll: true });
  }));
  observer.observe(document.body, { childList: true, subtree: true });
}

// A change of page cuts short the run that would have taken an entry typed just before it.
function letLastEntryArrive(event) {
  const link = event.target.closest?.('[data-testid="stPageLink-NavLink"]');
  const wait = window.svdChangedAt + LONGEST_WAIT_MS - Date.now();
  if (!link || !(wait > 0) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const app = document.querySelector("[data-test-script-state]");
  const follow = () => {
    observer.disconnect();
    clearTimeout(timer);
    window.svdChangedAt = 0;
    link.click();
  };
  const observer = new MutationObserver(() => app.dataset.testScriptState === "notRunning" && follow());
  const timer = setTimeout(follow, wait);
  observer.observe(app, { attributeFilter: ["data-test-script-state"] });
}

// A refusal stands at the top of the page, which may be scrolled away or under the sidebar.
function revealTopOfPage() {
  document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  if (!matchMedia(SIDEBAR_COVERS_THE_PAGE).matches) return;
  const sidebar = document.querySelector('[data-testid="stSidebar"][data-collapsed="false"]');
  sidebar?.querySelector('[data-testid="stSidebarCollapseButton"] button').click();
}

// Safari reports the Enter that confirms an IME conversion as coming after the composition.
function ignoreImeConfirmation(event) {
  if (event.key === "Enter" && event.keyCode === 229) event.stopPropagation();
}
