// For browser-test, which appends this to the page of a long proof. It leaves its verdict in an output element.
{
    const faults = [];
    const expect = (holds, what) => holds || faults.push(what);
    const all = selector => [...document.querySelectorAll(selector)];
    const targetOf = link => document.querySelector(link.hash);

    expect(all("a").length > 50 && all("a").every(targetOf), "each link has a target");
    const link = all("a").find(link => link.checkVisibility() && !targetOf(link).checkVisibility());
    expect(link, "an open part cites a folded one");

    link.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
    expect(link.title && targetOf(link).textContent.includes(link.title), "a link shows what it cites");
    link.click();
    const { top, bottom } = targetOf(link).getBoundingClientRect();
    expect(targetOf(link).checkVisibility() && top >= 0 && bottom <= innerHeight, "a link unfolds its line and goes there");
    expect(targetOf(link).matches(":target"), "the line is marked");

    targetOf(link).closest("details").querySelector("summary").click();
    expect(!targetOf(link).checkVisibility(), "a heading folds its part");
    document.getElementById("unfold").click();
    expect(all(".entry").every(entry => entry.checkVisibility()), "all unfolds");
    expect(document.documentElement.scrollWidth <= innerWidth, "the page fits a narrow window");
    document.getElementById("fold").click();
    expect(!all(".entry").some(entry => entry.checkVisibility()), "all folds");

    document.body.appendChild(document.createElement("output")).textContent = faults.join("; ") || "all is well";
}
