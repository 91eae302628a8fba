# A small network, for two clients.
loss-type: logistic
bottom-layers: 4,3
top-layers: 3
embedding-dim: 2
optimizer: sgd
learning-rate: 0.1
batch-size: 8
shuffle: true
seed: 0
scaling: standard
local-epochs: 2
rounds: 3
num-clients: 2
codec: dense
