"""Gain and pan, as the AAF Edit Protocol defines them."""

from collections.abc import Sequence
from fractions import Fraction

from aaf2.misc import LinearInterp

from ....core.aaf_file import Aaf
from ....edit.cut import Level

_GAIN = "Audio Gain", "9d2ea894-0968-11d3-8a38-0050040ef7d2"
_AMPLITUDE = "Amplitude", "e4962321-2267-11d3-8a4c-0050040ef7d2"
_PANNER = "Audio Pan", "9d2ea893-0968-11d3-8a38-0050040ef7d2"
_PAN = "Pan", "e4962322-2267-11d3-8a4c-0050040ef7d2"
_UNITY, _GREATEST = 2**24, 2**31 - 1
"""An amplitude is a ratio of two 32-bit numbers. These span -144 to +42 dB."""


class SoundEffects:
    def __init__(self, file: Aaf) -> None:
        self._file = file
        self._gain, self._amplitude = self._define(_GAIN, _AMPLITUDE)
        self._panner, self._pan = self._define(_PANNER, _PAN)
        self._linear = file.create.InterpolationDef(LinearInterp, "LinearInterp", "")
        file.dictionary.register_def(self._linear)

    def levelled(self, clip: Aaf, levels: Sequence[Level]) -> Aaf:
        """A keyframe's time is a share of the clip's length."""
        if not levels:
            return clip
        if len(levels) == 1:
            gain = self._file.create.ConstantValue(self._amplitude, _ratio(levels[0].gain_db))
        else:
            gain = self._file.create.VaryingValue(self._amplitude, self._linear)
            for frame, gain_db in levels:
                gain.add_keyframe(Fraction(int(frame), clip.length), _ratio(gain_db))
        return self._applied(self._gain, gain, clip)

    def panned(self, track: Aaf, *, to_right: bool) -> Aaf:
        side = self._file.create.ConstantValue(self._pan, Fraction(to_right))
        return self._applied(self._panner, side, track)

    def _applied(self, operation: Aaf, parameter: Aaf, segment: Aaf) -> Aaf:
        group = self._file.create.OperationGroup(operation, segment.length, "sound")
        group.parameters.append(parameter)
        group.segments.append(segment)
        return group

    def _define(self, effect: tuple[str, str], setting: tuple[str, str]) -> tuple[Aaf, Aaf]:
        create, dictionary = self._file.create, self._file.dictionary
        parameter = create.ParameterDef(setting[1], setting[0], "", "Rational")
        dictionary.register_def(parameter)
        operation = create.OperationDef(effect[1], effect[0], "")
        dictionary.register_def(operation)
        operation.media_kind = "sound"
        operation["NumberInputs"].value = 1
        operation["IsTimeWarp"].value = False
        operation["OperationCategory"].value = "OperationCategory_Effect"
        operation["ParametersDefined"].append(parameter)
        return operation, parameter


def _ratio(gain_db: float) -> Fraction:
    return Fraction(min(round(10 ** (gain_db / 20) * _UNITY), _GREATEST), _UNITY)
