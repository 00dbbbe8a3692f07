"""The calibrated model, its answers, its file, its report and its commands."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import famhap as fh
from famhap.files import checksum
from famhap.laplace import discrete_laplace, dispersion, mean_deviation
from famhap.studies.calibration import Setting, against_truth, held_out
from famhap.ystr import storage
from famhap.ystr.relatives import SCALES, Relatives
from famhap.ystr.report import report_html
from famhap.ystr.weights import fit_weights, left_out_likelihoods


def test_frequency_and_match_follow_their_formulas():
    men = discrete_laplace.rvs(0.3, size=(81, 5), random_state=2) + 4 * (np.arange(81) % 2)[:, None]
    table = pd.DataFrame(men).add_prefix("locus")
    model = fh.fit_match_model(table[1:], clusters=2)
    mixture, (w0, *w) = model.laplace, model.weights
    p, centres = mixture.dispersions.to_numpy(), mixture.centres.to_numpy()
    cluster = discrete_laplace.pmf(men[0], p, loc=centres)
    own = cluster[mixture.memberships(table).to_numpy().argmax(axis=1)]
    steps = (
        discrete_laplace.pmf(men[0] - men, dispersion(s / 2 * (mixture.weights @ mean_deviation(p))))
        for s in SCALES
    )
    kin = np.array(w) @ [
        ((1 - s) * step + s * own).prod(axis=1) for s, step in zip(SCALES, steps, strict=True)
    ]
    plain = mixture.weights @ cluster.prod(axis=1)
    assert model.frequency(table[:1])[0] == pytest.approx(w0 * plain + kin[1:].mean(), rel=1e-9)
    assert model.match(table.iloc[0]).probability == pytest.approx(w0 * plain + kin.mean(), rel=1e-9)


def test_a_sample_of_men_gives_the_weights_of_all():
    unrelated = discrete_laplace.rvs(0.3, size=(3000, 20), random_state=3)
    relatives = Relatives(
        fh.fit_laplace(pd.DataFrame(np.r_[unrelated, unrelated[:30]]).add_prefix("locus"), clusters=1)
    )
    likelihoods, men = left_out_likelihoods(relatives)
    assert len(men) == 1100 + 30 and men.sum() == pytest.approx(3030)
    assert fit_weights(likelihoods, men)[1] == pytest.approx(60 / 3030, rel=0.05)


def test_held_out_real_men(real):
    table = held_out({name: real[name] for name in ("danes", "germany")}).set_index(["model", "database"])
    gain = table.loc["default", "log_probability"] - table.loc["plain mixture", "log_probability"]
    assert gain["danes"] > 0 and gain["germany"] >= 1.2
    assert table.loc["default", "ratio"].between(0.7, 1.4).all()


def test_simulated_singletons():
    settings = [Setting(7, 20_000, 20_000), Setting(21, 2_000, 100_000)]
    table = against_truth(settings, populations=1, databases={500: 2})
    assert (table["too_low_default"] < 0.02).all()
    assert (table["error_default_with_kappa"] <= table["error_kappa"] + 0.1).all()


def test_a_fitted_mixture_is_reused_only_for_its_own_database(men, model):
    assert fh.fit_match_model(men[::-1], mixture=model.laplace).weights.equals(model.weights)
    with pytest.raises(fh.InputError, match="another database"):
        fh.fit_match_model(men[1:], mixture=model.laplace)


def test_estimates(men, model):
    match = model.match({"DYS19": 15, "DYS390": 22}, theta=0.02, population_size=1000)
    x, n = ((men["DYS19"] == "15") & (men["DYS390"] == "22")).sum(), 300
    upper = stats.binomtest(x, n, alternative="less").proportion_ci(0.95).high
    *counted, kappa, plain, default, answer = match.estimates["probability"]
    assert counted == pytest.approx([x / n, (x + 1) / (n + 1), (x + 2) / (n + 2), upper]) and np.isnan(kappa)
    assert plain == model.laplace.frequency({"DYS19": 15, "DYS390": 22})[0]
    assert default == pytest.approx(x / n, rel=0.1)
    assert answer == match.probability == pytest.approx(0.02 + 0.98 * default)
    assert match.estimates["likelihood_ratio"].iloc[-1] == match.likelihood_ratio == 1 / answer
    assert match.to_dict()["expected_matches"] == match.expected_matches(1000) == 1000 * answer


def test_kappa_counts_the_suspect_among_the_men_who_can_be_compared(men, model, profile):
    counts = model.database.to_frame(text=True).drop(columns="Sample").replace("", None).value_counts()
    match = model.match(profile | {"DYS19": 20})
    assert match.tally.men == counts.sum() == 298
    assert match.estimates["probability"]["kappa"] == pytest.approx(
        (1 - ((counts == 1).sum() + 1) / 299) / 299
    )


def test_the_oddest_profile_has_a_bounded_ratio(model):
    odd = {"DYS19": 22, "DYS390": "15.1", "DYS458": "8,26", "DYS393": 0, "DYS385": "4,29.3,30"}
    assert model.match(odd).likelihood_ratio < 1.1 * 301**2


def test_the_interval_is_as_wide_as_the_spread_between_databases(model):
    profile = {"DYS19": 14, "DYS390": 24, "DYS458": 17}
    fits = [fh.fit_match_model(model.laplace.sample(300, seed=seed), clusters=2) for seed in range(20)]
    spread = np.std([fit.match(profile).probability for fit in fits], ddof=1)
    low, high = fits[0].match(profile).interval
    assert 0.6 < (high - low) / (2 * 1.96 * spread) < 1.6


@pytest.mark.parametrize("meioses", [0, 1, 2, 25])
def test_a_relative_matches_when_his_steps_cancel(model, meioses):
    net = np.eye(1, 3, 1)[0]
    for _ in range(meioses):
        net = np.convolve(net, [0.05, 0.9, 0.05])
    same, swapped = net[len(net) // 2], net[len(net) // 2 + 1]
    match = model.match({"DYS19": 14, "DYS385": "13,14", "DYS458": 0})
    assert match.relative(meioses, mutation_rates={"dys19": 0.1, "DYS385": 0.1}) == pytest.approx(
        same * (same**2 + swapped**2)
    )


@pytest.mark.parametrize(
    ("profile", "options", "message"),
    [
        ({"DYS576": 18}, {}, "none of the database's loci"),
        ({}, {}, "known locus"),
        ([14, 24], {}, "not a list"),
        (pd.DataFrame({"DYS19": [14, 15]}), {}, "one profile"),
        ({"DYS19": 14}, {"theta": 2}, "theta"),
        ({"DYS19": 14}, {"omit": "DYS91"}, "DYS91"),
        ({"DYS19": 14}, {"population_size": -1}, "population_size"),
    ],
)
def test_bad_questions_are_refused(model, profile, options, message):
    with pytest.raises(fh.InputError, match=message):
        model.match(profile, **options)


def test_results_print_and_plot(model, profile):
    for result in model, model.laplace, model.match(profile), model.laplace.check():
        assert result.view().title in str(result) and "<table" in result._repr_html_()
        assert result.plot(Figure().subplots()).get_xlabel()


@pytest.fixture
def saved(model, tmp_path):
    fh.save_model(model, tmp_path / "model.json")
    return tmp_path / "model.json"


def test_a_saved_model_gives_identical_answers_and_holds_no_names(men, model, profile, saved):
    loaded = fh.load_model(saved)
    assert np.array_equal(loaded.frequency(men), model.frequency(men))
    assert report_html(loaded.match(profile)) == report_html(model.match(profile))
    assert str(loaded) == str(model) and "Man no." not in saved.read_text()


def test_a_version_1_file_keeps_its_answers(profile):
    """The file was fitted to the first 60 simulated men of the fixture; the figures are its answers then."""
    match = fh.load_model(Path(__file__).with_name("simulated_model_v1.json")).match(profile | {"DYS458": 18})
    assert (match.probability, match.mixture) == pytest.approx((0.00981347478622, 0.00933270558852), rel=1e-9)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"24"', '"25"', 1), "damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer"),
        (lambda text: "[1, 2]", "not a model"),
        (lambda text: "", "not a saved model"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(saved, damage, message):
    saved.write_text(damage(saved.read_text()))
    with pytest.raises(fh.InputError, match=f"model.json: .*{message}"):
        fh.load_model(saved)


@pytest.mark.parametrize(
    "part", ["loci", "haplotypes", "counts", "centres", "dispersions", "weights", "search"]
)
def test_a_file_whose_parts_do_not_fit_is_refused(saved, part):
    content = json.loads(saved.read_text())
    content["model"][part] = list(content["model"][part])[1:]
    saved.write_text(json.dumps(content | {"sha256": storage._digest(content["model"])}))
    with pytest.raises(fh.InputError, match="damaged"):
        fh.load_model(saved)


def test_the_commands_agree_with_the_library(cli, men, model, profile, tmp_path):
    database, case, saved, page = (tmp_path / name for name in ("men.csv", "case.csv", "model", "case.html"))
    men.to_csv(database, index=False)
    pd.DataFrame([profile | {"Sample": "<script>x</script>"}, {"DYS19": 15, "DYS576": 18}]).to_csv(
        case, index=False
    )

    code, out, _ = cli("ystr", "fit", database, "--clusters", 2, "--out", saved, "--check", "--json")
    assert (
        code == 0
        and json.loads(out)["loglik"] == model.laplace.loglik
        and json.loads(out)["check"]["folds"] == 5
    )
    for source in [saved], [database, "--clusters", 2]:
        code, out, _ = cli("ystr", "match", *source, case, "--report", page, "--json")
        first, second = json.loads(out)
        assert first["probability"] == model.match(profile).probability
        assert first["interval"] == list(model.match(profile).interval)
        assert second["left_out"]["DYS576"] == "not in the database"

    html = page.read_text()
    assert "<script" not in html and "&lt;script&gt;" in html and html.count("<article>") == 2
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', html))
    for part in checksum(database), "Hypotheses", "Assumptions", "DYS576", "11,14", fh.__version__, "seed 0":
        assert part in html

    for arguments, message in [
        (["fit", database, "--out", database], "overwritten"),
        (["fit", database, "--kit", "none"], "kit must be"),
        (["match", saved, case, "--kit", "Yfiler"], "already fitted"),
        (["match", tmp_path / "absent.csv", case], "cannot be read"),
    ]:
        code, out, error = cli("ystr", *arguments)
        assert (code, out, error.count("\n")) == (2, "", 1) and message in error
