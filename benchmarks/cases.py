"""What `everything.py` times. A test checks that no command, solver's method or route is left out.

`early`, `late` and `over` are one game of two, after a quarter of its turns, with three turns left
for each, and at its end. `prepared` has the other names.
"""

_ROBOTS = "play --seed {seed} --computer expected --computer"

COMMANDS = [
    "advise {dice}",
    "advise {dice} --card {early_file} --explain",
    "advise {dice} --card {late_file} --explain",
    "advise {dice} --card {early_file} --target {target}",
    "advise {dice} --card {late_file} --target {target}",
    "advise {dice} --card {early_file} --win",
    "advise {dice} --card {late_file} --win",
    'advise --stdin < {{"dice": "{dice}"}};',
    "score {dice}",
    "play Cy Di < {dice};",
    "play Cy Di --win < {dice};",
    "play Cy Di Ed --target {target} < {dice};join Flo;leave Di;",
    "play --resume {late} --hints always < ;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;",
    f"{_ROBOTS} expected",
    f"{_ROBOTS} casual:10",
    f"{_ROBOTS} win",
    "serve",
    "review {over}",
    "review {over} --goal win",
    "review {over} --goal target:{target}",
    "history",
    "history --csv",
    "add {elsewhere}",
    "add {zip}",
    "train --count 1 --seed {seed} < hint;",
    "train --count 1 --mine < hint;",
    "guide",
    "stats",
    "stats --card {early_file}",
    "stats --card {late_file}",
    "stats --target {target}",
    "stats --win --players 3",
    "compare {rules} --set rolls=2",
    "simulate --seed {seed}",
    "simulate --seed {seed} --games 1000 --strategy win --against expected",
    "simulate --seed {seed} --games 1000 --round-robin expected,greedy,random",
    "rules {rules}",
    "export moves {out}.npz --games 100",
    "export values {out}.npz",
    "precompute",
    "precompute --targets",
    "tables --verify",
    "bench",
]

CALLS = [
    "Rules.load(rules)",
    "solve(rules)",
    "Solver.load(rules)",
    "solver.expected_score",
    "solver.states",
    "solver.path",
    "solver.learned",
    "solver.learn(2000, seed)",
    "solver.value(early.card())",
    "solver.value(late.card())",
    "solver.advise(early.position)",
    "solver.advise(early.position, explain=3)",
    "solver.advise(late.position, opponents=late.opponents())",
    "solver.hint(early, 'win')",
    "solver.hint(early, 'casual:10')",
    "solver.guide(10)",
    "solver.chance(early.card(), target)",
    "solver.chance(late.card(), target)",
    "solver.win_chances(early.cards)",
    "solver.win_chances(late.cards)",
    "solver.precompute_targets()",
    "Solver.load(Rules(FOUR_BOXES)).precompute_duel()",
    "solver.review(over)",
    "solver.review(over, 'win')",
    "solver.stats(early.card())",
    "solver.simulate(1000, seed)",
    "solver.simulate(20, seed, bot, ['expected'])",
    "solver.round_robin(['expected', 'learned', 'greedy'], 200, seed)",
    "solver.grade(bot, 20, seed)",
    "solver.grade_batch(lambda seen: seen['action_mask'].argmax(axis=1), 1000, seed)",
    "list(solver.sample_moves(100, seed))",
    "solver.option_values([0], 0, 0, [early.dice], 1)",
    "solver.value_table()",
    "solver.opening_book()",
    "Game.read(over_file).to_record()",
    "Sheet.read(over_file)",
    "SavedGame(early).save(early.play(early.legal_actions()[0]))",
    "Evening.up_to(SavedGame(over))",
    "History.load()",
    "next(Exercise.from_play(solver, seed))",
    "Sitting(Solvers()).advice(early)",
    "Solvers(rules).answer(Question(dice=dice))",
    "StoredTable.all()",
    "steps(opponent=None)",
    "steps(opponent='expected')",
    "steps(opponent='win')",
]

# It is given a call and a list of names, and prints the seconds for each.
SETTING_FOR_CALLS = """
import json, sys, time
import yacht_solver
from yacht_solver import *

FOUR_BOXES = {"dice": 5, "boxes": {f"box{n}": {"face": n} for n in (1, 3, 5, 6)}}

def bot(position):
    return max(position.points, key=position.points.get, default=position.legal_actions()[0])

def steps(opponent):
    import gymnasium
    envs = gymnasium.make_vec("yacht_solver.gym:Yacht-v0", 256, rules=rules, opponent=opponent)
    *_, seen = envs.reset(seed=seed)
    for _ in range(50):
        *_, seen = envs.step(seen["action_mask"].argmax(axis=1))

inputs = json.loads(sys.argv[2])
solver = Solver.load(inputs[0]["rules"], lazy=True)
for names in inputs:
    games = {stage: Game.read(names[f"{stage}_file"]) for stage in ("early", "late", "over")}
    globals().update(names | games)
    start = time.perf_counter()
    try:
        eval(sys.argv[1])
        print(time.perf_counter() - start)
    except InputError:
        print(-1)
"""

_DRAFT = "draft=draft~{seed}"

ROUTES = [
    "GET /",
    "GET {snapshot}",
    "GET {winning}",
    f"POST / {_DRAFT}&tap=1&action=roll&dice={{dice}}",
    f"POST / {_DRAFT}&tap=1&action=roll&dice={{dice}} then POST /adviser/save {_DRAFT}&player=Cy",
    "GET /play",
    "POST /games name=Cy&kind=&name=Di&kind=&goal=win",
    "POST /games name=Cy&kind=&name=&kind=Casual",
    "POST /games name=Cy&kind=&name=&kind=win",
    "GET /games/{early}",
    "GET /games/{over}",
    "POST /games/{early} action=hint&tap={seed}",
    "POST /games/{late} action=hint&tap={seed}",
    "POST /games/{over}/earlier-names",
    "GET /games/{over}/record",
    "GET /games/{over}/review",
    "GET /games/{over}/review?goal=win",
    "POST /games/{over}/date date=2026-12-24",
    "POST /games/{over}/again",
    "POST /games/{over}/delete",
    "POST /games/{over}/delete then POST /games/{over}/restore",
    "GET /history",
    "GET /history?reviewed=1",
    "GET /history/csv",
    "GET /history/records",
    "GET /practice?seed={seed}",
    "GET /practice?seed={seed}&mine=Ann",
    "POST /practice seed={seed}&done=1",
    "GET /guide",
    "GET /guide/page?lines=10",
    "GET /rules",
    "GET /rules/worth",
    "POST /rules toml=extends='{rules}'",
    "POST /upload {record}",
    "POST /upload $zip",
    "POST /upload/more/{seed}",
    "POST /upload/labels file={encoded}",
    "POST /upload/save record={quoted}",
    "GET /openapi.json",
    'POST /api/advise {"dice": "$dice"}',
    'POST /api/advise {"dice": "$dice", "target": "$target"}',
    'POST /api/score {"dice": "$dice"}',
    'POST /api/review {"record": "$record"}',
    "GET /api/rules",
    "GET /api/history",
    "GET /api/games",
    'POST /api/games {"players": ["Cy", "Di"], "computers": {"Cy": "expected"}}',
    'POST /api/games/import {"record": "$record"}',
    "GET /api/games/{early}",
    "GET /api/games/{early}/version",
    "GET /api/games/{early}/advice",
    "GET /api/games/{early}/outlook",
    "GET /api/games/{late}/outlook",
    "GET /api/games/{over}/record",
    "GET /api/games/{over}/review",
    'POST /api/games/{early}/moves {"action": "join", "player": "Cy"}',
    "POST /api/games/{over}/again",
    "DELETE /api/games/{over}",
    "DELETE /api/games/{over} then POST /api/games/{over}/restore",
]
