"""The pretrained networks: the hub, devices, and a module for each."""
