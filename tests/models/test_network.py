import numpy as np
import pytest
import torch

from wordweave.models.architecture import Architecture
from wordweave.models.generators.lstm import LstmStepModel
from wordweave.models.network import LanguageModel
from wordweave.models.weights import load_weights, save_weights


def network(form, layers=2):
    torch.manual_seed(0)
    return LanguageModel(Architecture(form, layers, 8, 12, 4, 0.3, shortlist=6), vocabulary_size=11).eval()


@pytest.mark.parametrize("form", ["plain", "atto", "attin"])
def test_stepping_gives_the_probabilities_that_training_sees(form):
    model = LstmStepModel(network(form))
    rows = torch.tensor([[0, 4, 9, 5, 10, 1], [0, 7, 3, 1, -1, -1]])
    trained = model.network(rows).detach().numpy()
    assert (trained[1, 3:] == 0).all()

    state, order = model.network.initial_state(2), [0, 1]
    for step in range(3):
        state, order = model.reorder(state, [1, 0]), order[::-1]
        log_probabilities, state = model.step(state, rows[order, step].tolist())
        np.testing.assert_allclose(np.exp(log_probabilities).sum(axis=1), 1, atol=1e-5)
        np.testing.assert_allclose(log_probabilities[[0, 1], rows[order, step + 1]], trained[order, step], atol=1e-5)


@pytest.mark.parametrize(("form", "reaches_the_cell"), [("atto", False), ("attin", True)])
def test_attention_enters_where_the_paper_says(form, reaches_the_cell):
    model, x = network(form), torch.ones(1, 8)
    _, state = model.advance(x, model.initial_state(1))
    features, after = model.advance(x, state)
    other_features, other_after = model.advance(x, state._replace(values=state.values + 1))
    assert not torch.allclose(features, other_features)
    assert torch.equal(after.hidden[0], other_after.hidden[0]) != reaches_the_cell
    assert model.attention_weights(after).shape == (1, 3)


def test_eight_bit_weights_are_within_half_a_step_of_the_originals(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(5, 64)).astype(np.float32) * [[0], [1e-3], [1], [10], [1e3]]
    save_weights(tmp_path / "w", {"matrix": matrix, "bias": matrix[2]})
    loaded = load_weights(tmp_path / "w")
    assert (abs(loaded["matrix"] - matrix) <= abs(matrix).max(axis=1, keepdims=True) / 253).all()
    assert (loaded["bias"] == matrix[2]).all()
