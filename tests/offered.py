"""Starting everything that the app offers under some rules, through the page's own connection."""

import html
import re
from urllib.parse import urlencode

NO_ADVICE = "So advice begins in the last turns, and there are no robots or puzzles."
_ASK = """async ([scripts, address, body]) => {
    const { ask, pause } = await import(`${scripts}/page.js`);
    for (let request = body ? { method: "POST", body: new URLSearchParams(body) } : {}; ; ) {
        const { status, movedTo, text } = await ask(address, request, 120_000);
        if (movedTo) [address, request] = [movedTo, {}];
        else if (status !== 202 && !(text.includes(" data-pending") && !request.method))
            return { status, address, text };
        else await pause(100);
    }
}"""


def start_everything(page, root, scripts, rules):
    """Returns what was offered. `root` is the app's path, and `scripts` that of its scripts."""

    def visit(address, **fields):
        reply = page.evaluate(_ASK, [scripts, address, urlencode(fields, True)])
        text = reply["text"]
        problem = re.search('id="problem(?:-note)?"[^>]*>([^<]*)', text)
        assert reply["status"] == 200, (address, fields, problem and problem[1])
        assert not problem or NO_ADVICE in problem[1]
        return reply["address"], text

    def choices(text, select):
        options = re.search(f'<select id="{select}".*?</select>', text, re.S)[0]
        return list(filter(None, re.findall('<option value="([^"]*)"', options)))

    def start(names, kinds, **settings):
        settings |= {"rules": rules.name, "way": "virtual", "target": 250, "seed": 1}
        return visit(f"{root}games", name=names, kind=kinds, **settings)

    _, form = visit(f"{root}play?rules={rules.name}")
    tabs = re.findall('<a href="([^"]*)"', re.search("<nav.*?</nav>", form, re.S)[0])
    screens = [visit(html.unescape(tab))[1] for tab in tabs]

    for goal in (goals := choices(form, "goal")):
        names = ["Ann"] if goal == "best" else ["Ann", "Bo"]
        _, table = start(names, [""] * len(names), hints="always", goal=goal)
        assert ('id="moves"' in table) == (NO_ADVICE not in form), goal

    if robots := choices(form, "kind-1"):
        address, table = start(["Ann", *robots], ["", *robots], hints="never")
        box = re.search(r'class="cell offer ?(?:zero)?"[^>]*data-box="([^"]*)"', table)[1]
        _, table = visit(address, box=html.unescape(box), tap="1")
        for robot in robots:
            assert f"<b>{robot}</b> scored" in table

    dice = "116666"[: rules.dice]
    for goal in re.findall('name="goal"[^>]*value="([^"]*)"', screens[0]):
        assert 'id="moves"' in visit(f"{root}?rules={rules.name}&goal={goal}&dice={dice}")[1]
    return {*robots, *goals, *(tab.removeprefix(root).partition("?")[0] for tab in tabs)}
