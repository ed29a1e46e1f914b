"""Hydra's configuration files, installed as `recon_srl.conf`."""
