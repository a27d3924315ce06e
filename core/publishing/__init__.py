"""What people read: colours, names, tables and pages."""
