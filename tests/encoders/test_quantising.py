import pytest
import torch
from safetensors.torch import save_file

from cliffhanger_otio.encoders.quantising import Int8Linear, quantise

pytestmark = pytest.mark.quick


@pytest.fixture
def network():
    torch.manual_seed(0)
    layers = torch.nn.Linear(256, 320), torch.nn.Linear(320, 64, bias=False)
    return torch.nn.Sequential(*layers).requires_grad_(False)


def test_an_outlier_spoils_neither_its_row_nor_the_others(network):
    rows = torch.randn(2, 150, 256)
    rows[0, 0, 0], rows[0, 1], rows[0, 2] = 100, 1e4 * rows[0, 1], 0
    exact = network(rows)
    quantise(network)
    assert ((network(rows) - exact).norm(dim=-1) / exact.norm(dim=-1)).max() < 0.04
    assert torch.allclose(network(rows[1, -1]), network(rows)[1, -1], atol=0.01)


def test_the_largest_products_do_not_overflow():
    row = torch.eye(1, 64)  # Rotated, each of its values is the largest.
    assert Int8Linear(row.numpy())(row).item() == pytest.approx(1)


def test_weights_are_read_from_their_file_and_spared_layers_stay(network, tmp_path):
    rows = torch.randn(3, 256)
    exact, spared = network(rows), network[1]
    save_file(network.state_dict(), tmp_path / "model.safetensors")
    network[0].weight.zero_()
    quantise(network, spare=[spared], stored=tmp_path / "model.safetensors")
    assert network[1] is spared
    assert torch.allclose(network(rows), exact, atol=0.03)
