"""The parts of run_gpu.py."""
