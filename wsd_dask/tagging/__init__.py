"""The model, whatever made it: applying, saving and loading one."""
