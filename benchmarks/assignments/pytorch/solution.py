import torch
from torch import nn


class Network(nn.Module):
    """A `hidden` layer of 16 rectified units, and then a linear `output` of 2."""

    def __init__(self, width):
        super().__init__()
        self.hidden, self.output = nn.Linear(width, 16), nn.Linear(16, 2)

    def forward(self, x):
        return self.output(self.hidden(x).relu())


def train(X, y):
    """Return a Network that is fitted to the labels y."""
    network = Network(X.shape[1])
    optimiser = torch.optim.Adam(network.parameters(), 0.05)
    for _ in range(100):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(X), y).backward()
        optimiser.step()
    return network
