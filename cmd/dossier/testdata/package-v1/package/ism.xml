<?xml version="1.0" encoding="UTF-8"?>
<input-space-models schema="1"></input-space-models>
