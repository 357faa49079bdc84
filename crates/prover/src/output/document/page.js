const foldAll = isOpen => document.querySelectorAll("details").forEach(part => part.open = isOpen);
document.getElementById("unfold").onclick = () => foldAll(true);
document.getElementById("fold").onclick = () => foldAll(false);
document.querySelector("nav").hidden = false;
addEventListener("beforeprint", () => foldAll(true));

// Not every browser unfolds the part that a link leads into.
function reveal(hash) {
    const entry = document.getElementById(hash.slice(1));
    if (entry) entry.closest("details").open = true;
    return entry;
}
addEventListener("click", event => event.target.hash && reveal(event.target.hash));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash)?.scrollIntoView();

addEventListener("mouseover", ({ target }) => {
    if (target.hash) target.title = document.querySelector(target.hash + " code").textContent;
});
