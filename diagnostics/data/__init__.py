"""Dated tables of releases, kernels and operators."""
