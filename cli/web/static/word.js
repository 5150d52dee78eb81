// The table must not know the player's word when it chooses its secret, so the browser makes one up.
const word = document.querySelector("[name=word]");
function fillInWord() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  word.value ||= Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
fillInWord();
word.form.addEventListener("submit", fillInWord);
