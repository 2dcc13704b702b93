// The stand-ins for CUB promise only what the oldest release that we support does.
#pragma once

#define CUB_MAJOR_VERSION 2
