"""Calibration: conversion of samples to volts and pascals."""
